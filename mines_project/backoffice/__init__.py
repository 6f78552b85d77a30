"""The auditor's admin. `site` lists its pages, and `base` is what they share."""
