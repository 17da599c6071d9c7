class PapersView:
    def __init__(self, pickers):
        pass
