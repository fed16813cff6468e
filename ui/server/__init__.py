"""What the server does for all visitors, and every private interface of Streamlit."""
