"""Turn the blocks under one heading into pieces of slides, each with its speaker's notes."""

from bs4 import Tag

from lib.book.slides import exhibits, sentences
from lib.book.slides.blocks import WHOLE, Block, role_beside, shown_beside
from lib.book.slides.breaks import ALWAYS, FREELY, IF_NEED_BE, NEVER, RELUCTANTLY, Piece
from lib.book.slides.excerpts import IS_TALKED_OF, NEEDS_A_LEAD_IN, excerpt
from lib.book.slides.sentences import Sentence
from lib.book.slides.sifting import sifted

ENDS_A_SLIDE = {"explorer", "app", "question", "mistake"}
NEW_TOPICS = {"paragraph", "predict", "theorem", "definition"}  # after a proof
PROSE = {"paragraph", "formula", "list", "callout"}
RESULTS = {"printed", "table", "caption"}  # the speaker has these if the slide does not
END_OF_PROOF = r"\square"


class Section:
    """Its work is done on construction, and lies in `pieces`."""

    def __init__(self, heading: Tag, blocks: list[Block]) -> None:
        self.is_recap, self.is_opening = heading.get_text() == "Recap", heading.name == "h1"
        self.blocks = sifted(blocks)
        self.pieces: list[Piece] = []
        self.notes: list[str] = []  # that wait for a piece, and are left over if there is none
        self.taken: Tag | None = None  # a block that has gone into the piece before it
        self.theorem: Tag | None = None
        self.picture: Tag | None = None
        self.is_proving = False
        last = None
        for place, block in enumerate(self.blocks):
            if block.tag is self.taken:
                continue
            new = [] if block.slide_type == "notes" else self.pieces_of(place)
            if new:
                self.join(last, block, new[0])
                last = block
            self.add(block, new)

    def beside(self, place: int, step: int, role: str) -> Tag | None:
        """The nearest block on that side, if it has this role."""
        near = shown_beside(self.blocks, place, step)
        return None if near is None or self.blocks[near].role != role else self.blocks[near].tag

    def take(self, place: int, role: str) -> Tag | None:
        """The next block, if it has this role. It then gets no piece of its own."""
        if tag := self.beside(place, 1, role):
            self.taken = tag
        return tag

    @staticmethod
    def join(last: Block | None, block: Block, first: Piece) -> None:
        """Settle whether a block may share a slide with the last one that was shown."""
        if not last:
            return
        first.waits |= (last.kind, block.kind) == ("formula", "table")
        if last.role in ENDS_A_SLIDE or (block.role in NEW_TOPICS and END_OF_PROOF in last.text):
            first.cut = ALWAYS
        elif block.slide_type in WHOLE and block.cell != last.cell and first.cut != ALWAYS:
            first.cut, first.waits = NEVER if block.slide_type == "fragment" else ALWAYS, True

    def add(self, block: Block, new: list[Piece]) -> None:
        """A block's whole text goes with each of its pieces, or else with the piece before it."""
        text = [str(block.tag)] * (
            block.kind in PROSE or (block.slide_type == "notes" and block.kind in RESULTS)
        )
        for piece in new:
            piece.is_spare &= not block.slide_type
            piece.notes = [*self.notes, *text, *piece.notes]
            self.notes = []
        if not new:
            (self.pieces[-1].notes if self.pieces else self.notes).extend(text)
        self.pieces += new

    def pieces_of(self, place: int) -> list[Piece]:
        block = self.blocks[place]
        tag = block.tag
        match block.role:
            case "paragraph" if tag.img:
                return [exhibits.figure(image, None) for image in tag.find_all("img")]
            case "paragraph" if self.is_proving or block.text.startswith("Proof"):
                return self.proof(block)
            case "paragraph" if self.is_opening and not self.pieces:
                return self.opening(block)
            case "paragraph":
                return self.prose(place)
            case "formula":
                self.is_proving &= END_OF_PROOF not in block.text
                return [exhibits.formula(tag)]
            case "list":
                return exhibits.items(tag)
            case "mistake" | "notice":
                return exhibits.one_by_one(tag, block.role)
            case "theorem" | "definition" | "predict" | "callout":
                self.theorem = tag if block.role == "theorem" else self.theorem
                self.is_proving = False
                return [exhibits.callout(tag)]
            case "table":
                return exhibits.table(tag)
            case "listing" | "code":
                return exhibits.listing(exhibits.code_lines(tag))
            case "printed":
                return [exhibits.printed(tag)]
            case "figure" | "image":
                self.picture = tag
                picture = exhibits.figure(tag, self.take(place, "caption"))
                if self.is_opening and len(self.pieces) == 1:
                    picture.cut, picture.height = NEVER, exhibits.ROOM - self.pieces[0].height
                return [picture]
            case "explorer" | "app":
                asked = self.beside(place, -1, "predict")
                return [exhibits.experiment(tag, asked, self.take(place, "notice"))]
            case "question":
                return [exhibits.question(tag)]
        return []

    @staticmethod
    def opening(block: Block) -> list[Piece]:
        """The chapter's question, whole. A line in italics before it only guides a reader."""
        if block.tag.em and block.tag.em.get_text() == block.tag.get_text():
            return []
        return [exhibits.line(Sentence(block.tag.decode_contents()), "opening")]

    def reminder(self, place: int, is_about_the_last: bool) -> Piece | None:
        """What a paragraph speaks of, for a slide on which it would otherwise be out of sight."""
        if self.is_recap or self.is_opening:
            return None
        derives = self.beside(place, 1, "formula")
        if derives and (formula := self.beside(place, -1, "formula")):
            return exhibits.so_far(formula)
        if is_about_the_last and (table := self.beside(place, -1, "table")):
            return exhibits.table_again(table)
        if is_about_the_last and not derives and self.beside(place, -1, "caption") and self.picture:
            return exhibits.figure_again(self.picture)
        return None

    def prose(self, place: int) -> list[Piece]:
        block = self.blocks[place]
        kept, is_stepped = (
            (sentences.of(block.tag), True) if self.is_recap else excerpt(self.blocks, place)
        )
        kept = sentences.as_points(kept)
        previous, following = (role_beside(self.blocks, place, step) for step in (-1, 1))
        is_lead_in = following in NEEDS_A_LEAD_IN or following == "predict"
        moves_on = any(first.text.endswith("?") for first in kept[:1])
        reminder = self.reminder(place, (is_stepped or not is_lead_in) and not moves_on)
        is_wanted = is_stepped or is_lead_in or self.is_opening
        pieces = list(map(exhibits.line, kept))
        for piece, sentence in zip(pieces, kept):
            piece.reminder, piece.is_spare = reminder, bool(self.pieces) and not is_wanted
            if piece is not pieces[0]:
                piece.cut, piece.waits = IF_NEED_BE * (1 + sentence.leans_back), is_stepped
        if kept and previous == "formula" and kept[0].text[0].islower():
            pieces[0] = exhibits.runs_on(kept[0])
        elif kept and previous in IS_TALKED_OF and not is_lead_in:
            pieces[0].cut = RELUCTANTLY if reminder else IF_NEED_BE
        if kept and previous == "table" and self.pieces[-1].cut == ALWAYS:
            pieces[0].cut = NEVER  # nothing else says what the table is
        return pieces

    def proof(self, block: Block) -> list[Piece]:
        """Every sentence is a step, and each further slide opens with the theorem again."""
        said = sentences.as_points(sentences.of(block.tag))
        steps = [exhibits.line(sentence, "step") for sentence in said]
        reminder = exhibits.reminder(self.theorem) if self.theorem else None
        for step in steps:
            step.cut, step.reminder = RELUCTANTLY, reminder
        steps[0].cut = FREELY
        if block.text[0].islower():
            steps[0] = exhibits.runs_on(said[0])
        self.is_proving = END_OF_PROOF not in block.text
        return steps
