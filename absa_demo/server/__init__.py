"""What a server and its visitors hold, and the work that runs for them. No Gradio."""
