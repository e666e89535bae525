"""What runs inside the Python of a lesson. It needs only the standard library."""
