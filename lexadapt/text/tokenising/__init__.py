"""Text to numbered forms: cut cheaply, then do the string work once per distinct piece."""
