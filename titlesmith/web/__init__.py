"""The page and the JSON API behind `titlesmith serve`."""
