"""One module for each vendor, named after its SDK's package.

`Bridge.wrap` calls a module's `adapter_for(client)`. Only the names in a module's `__all__` are public.

To bundle an adapter, write that function. It calls `require_version`, and raises `UnsupportedClientError` for
a client that it does not know. Of the core it may import only `feedbackbridge.adapter`, and the private
modules beside it have what adapters share. Then add an extra to pyproject.toml, a contract test to
tests/adapters/, and a page to docs/vendors/.

`write_fact` never creates an owner, and turns off the SDK's retries, which could write the fact twice.
"""
