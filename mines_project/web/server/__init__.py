"""What `mines serve` runs in front of Django: it waits on clients, and shares out threads."""
