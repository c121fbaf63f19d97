"""These modules are the web page's end of the engine. static/page/ draws what they describe."""
