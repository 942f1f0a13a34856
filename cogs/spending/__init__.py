"""Spending Fortune, Doom and Grit, by command or from the Spend panel."""
