"""The panels: views of a study, driven by mouse and keyboard."""
