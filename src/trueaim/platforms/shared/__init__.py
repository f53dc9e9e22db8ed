"""What two or more platforms use."""
