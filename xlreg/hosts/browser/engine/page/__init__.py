"""The web page's end of the engine. static/page/ draws what these modules describe."""
