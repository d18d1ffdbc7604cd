"""What each sentence is for, and whether all of it was understood."""
