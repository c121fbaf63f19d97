"""Do two methods agree?"""
