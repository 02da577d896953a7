"""Prepares the source's docstrings for the API reference."""

import griffe


class ForReaders(griffe.Extension):
    def on_class_members(self, *, cls, **_):
        """Points each async twin at the method that it mirrors, and leaves out frameworks' callbacks."""
        documented = {name for name, member in cls.members.items() if member.is_alias or member.docstring}
        for name, method in list(cls.members.items()):
            if name in documented or name.startswith("_"):
                continue
            is_made = method.is_attribute and str(method.value).startswith("twin(")
            if not (method.is_function or is_made):
                continue
            # At run time a twin gets a copy of its original's docstring, which the source does not show.
            if (is_made or "async" in method.labels) and name[1:] in documented:
                text = f"The async twin of [`{name[1:]}`][{cls.path}.{name[1:]}]."
                method.docstring = griffe.Docstring(text, parent=method)
            else:
                cls.del_member(name)

    def on_class(self, *, cls, **_):
        """Leaves out fields that the signature shows, and a constructor that only the bridge calls."""
        for name, member in list(cls.members.items()):
            is_bare_field = "dataclass" in cls.labels and not (member.is_alias or member.docstring)
            if (is_bare_field and member.is_attribute) or (cls.name, name) == ("Turn", "__init__"):
                cls.del_member(name)
