"""What is measured, and what makes a row pass, are defined here."""
