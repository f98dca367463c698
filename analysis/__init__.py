"""Closes and settings in; every table and plotted point out. Nothing here touches the world."""
