// No test contacts another host, and reading extra certificates costs each Node process a tenth of a second.
delete process.env.NODE_EXTRA_CA_CERTS;
