"""Words and sentences as offsets, vocabularies, word pieces and languages."""
