import type { Mistake } from "../gen/taheet/table/v1/history_pb";
import { written } from "../table/narration";
import { coach } from "../words/coach";

export const verdict = ({ played, better }: Mistake) =>
  coach.instead({ played: written(played), better: written(better?.card ?? played) });
