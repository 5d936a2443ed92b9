"""The window: screens, panels and the view of the field."""
