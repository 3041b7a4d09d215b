"""Running users' programs and classes in processes that cannot harm a run."""
