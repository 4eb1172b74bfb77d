import { effect } from "@preact/signals";
import { render } from "preact";
import { informVisitor } from "./bulletin/current";
import "./styles/index.css";
import { App } from "./App";
import { playerId } from "./api/session";
import { guardDoubleTaps } from "./doubleTaps";
import { followInbox } from "./inbox/current";
import { awaitInstallOffer } from "./install/offer";
import { startWorker } from "./install/worker";
import { language } from "./language/language";
import { raiseAlerts } from "./player/alerts";
import { followPlayer } from "./player/feed";
import { fourColours } from "./preferences";
import { keepPushCurrent } from "./push/subscription";
import { followLinks, forgetVisits } from "./router";

effect(() => {
  const page = document.documentElement;
  page.lang = language.value;
  page.dir = language.value === "ar" ? "rtl" : "ltr";
  page.classList.toggle("four-colours", fourColours.value);
});

playerId.subscribe(forgetVisits);
guardDoubleTaps();
followLinks();
followPlayer();
informVisitor();
raiseAlerts();
followInbox();
keepPushCurrent();
awaitInstallOffer();
startWorker();
render(<App />, document.getElementById("app") as HTMLElement);
