"""What stands around a job: its notebook, its parameters, and what can be seen of it before it runs."""
