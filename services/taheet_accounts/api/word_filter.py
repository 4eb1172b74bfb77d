"""The handlers of WordFilterService."""

from dataclasses import dataclass

from taheet_accounts.api.messages import name_in
from taheet_accounts.words.filter import WordFilter
from taheet_accounts.words.matching import Word
from taheet_proto.accounts.v1 import moderation_pb2 as pb
from taheet_proto.api.v1.caller_pb2 import Caller


@dataclass(frozen=True)
class WordFilterHandlers:
    words: WordFilter

    async def list_filter_words(
        self, request: pb.ListFilterWordsRequest, caller: Caller
    ) -> pb.ListFilterWordsResponse:
        words = map(_message, await self.words.words())
        return pb.ListFilterWordsResponse(
            words=sorted(words, key=lambda each: (each.kind, each.word.casefold()))
        )

    async def set_filter_word(
        self, request: pb.SetFilterWordRequest, caller: Caller
    ) -> pb.SetFilterWordResponse:
        word = Word(request.word.word, name_in(pb.WordKind, request.word.kind, "kind"), request.word.anywhere)
        return pb.SetFilterWordResponse(word=_message(await self.words.set(word, caller.action_id)))

    async def remove_filter_word(
        self, request: pb.RemoveFilterWordRequest, caller: Caller
    ) -> pb.RemoveFilterWordResponse:
        await self.words.remove(request.word)
        return pb.RemoveFilterWordResponse()

    async def try_filter(self, request: pb.TryFilterRequest, caller: Caller) -> pb.TryFilterResponse:
        await self.words.follow()
        word = self.words.refused_for(request.text, "text")
        return pb.TryFilterResponse(refused_for=_message(word) if word else None)


def _message(word: Word) -> pb.FilterWord:
    kind = pb.WordKind.Value(f"WORD_KIND_{word.kind}")
    return pb.FilterWord(word=word.word, kind=kind, anywhere=word.anywhere)
