"""Built-in strategies, and the loading of users' classes and programs."""
