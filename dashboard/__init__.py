"""The gausslab dashboard: Streamlit pages that draw what `core` computes."""
