"""What the tests stand on: real offices, and a scripted model behind a real endpoint."""
