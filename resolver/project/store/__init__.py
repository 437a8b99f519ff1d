"""The project file. It only grows: the project is whatever was written up to its head step."""
