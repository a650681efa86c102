"""The mathematics that no layer owns: kernels, conditioning, the certificate and the working set."""
