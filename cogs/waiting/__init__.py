"""Waiting for people: reminders, standing orders, being away, and catching up."""
