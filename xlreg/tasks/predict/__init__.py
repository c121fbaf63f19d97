"""What will y be for new rows?"""
