.PHONY: both-transports

both-transports: setup ## The end-to-end and fault suites over gRPC-web and over the socket; CI splits them
	$(PYTEST) --both-transports $(ARGS)
