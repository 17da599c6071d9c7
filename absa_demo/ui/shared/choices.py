"""What a visitor has typed, opened or sorted in one part of the page. It outlasts a reload."""

from typing import Annotated, Any, ClassVar, Self

from markupsafe import Markup
from pydantic import BaseModel, BeforeValidator, ConfigDict, NonNegativeInt, ValidationError

from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.templates import action

Count = Annotated[NonNegativeInt, BeforeValidator(lambda typed: typed or 0)]  # 0 for an empty box


class Choices(BaseModel):
    """Subclass it with a default for every field. The class's name is its name in the workspace."""

    model_config = ConfigDict(frozen=True)

    offset: NonNegativeInt = 0  # of the pager. Any other change goes back to the first page.
    # Workspaces of format 1 hold a list of the first fields' values, under this name.
    earlier_name: ClassVar[str] = ""

    @classmethod
    def of(cls, visitor: Visitor) -> Self:
        recall, own = visitor.workspace.recall, list(cls.model_fields)[1:]
        earlier = dict(zip(own, recall(cls.earlier_name), strict=False))
        stored = next(iter(recall(cls.__name__)), earlier)
        try:
            return cls.model_validate(stored)
        except ValidationError as error:  # an earlier release allowed such a value
            refused = {fault["loc"][0] for fault in error.errors() if fault["loc"]}
            return cls.model_validate({k: v for k, v in stored.items() if k not in refused})

    @classmethod
    def change(cls, visitor: Visitor, /, **changes: Any) -> None:
        changed = cls.model_validate(cls.of(visitor).model_dump() | {"offset": 0} | changes)
        visitor.workspace.remember(cls.__name__, [changed.model_dump()])

    def set(self, /, **changes: Any) -> Markup:
        """Return the attributes of a button or a field that makes these changes."""
        return action(type(self).__name__, **changes)
