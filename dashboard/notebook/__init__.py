"""The pages in Python, with no browser and no Streamlit. `opening.explore` is the way in."""
