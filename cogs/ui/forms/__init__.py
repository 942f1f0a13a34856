"""Forms: `modal` has what they share, and each other module is one form."""
