# Shipped profiles, descriptors and the commands' JSON follow the schemas.
build_with_tests
make_scratch
/usr/bin/python3 scripts/checks/schemas.py
