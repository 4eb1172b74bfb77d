// Code that the first screen does not need is fetched when it is first shown.

import type { ComponentChildren } from "preact";
import { useLoad } from "../api/hooks";
import { bulletin } from "../words/bulletin";
import { Empty, Spinner } from "./Loaded";
import { Page } from "./Page";
import { Update } from "./WayOn";

const forever = new Promise<never>(() => undefined);

async function fetchCode<Module>(load: () => Promise<Module>): Promise<Module> {
  // A script that came on a second try has another address than the one that later code imports it by.
  if (import.meta.env.PROD && new URL(import.meta.url).search) throw new Error("the script would run twice");
  return load();
}

/** Only a reload mends a failure: the browser remembers it, or the file is gone. `index.html` limits reloads. */
const reloading = () => navigator.onLine && !dispatchEvent(new Event("taheet:script-missing", { cancelable: true }));

interface Props<Module> {
  children(module: Module): ComponentChildren;
  /** A whole screen has a stand-in. A part of one is left out until it comes, and never reloads the page. */
  screen?: boolean;
}

/** Makes a component that hands the module to its child, once it has come. */
export function later<Module>(load: () => Promise<Module>) {
  let module: Module | undefined;
  return function Later({ children, screen }: Props<Module>) {
    const { error } = useLoad(async () => {
      module ??= await fetchCode(load).catch((error) => (screen && reloading() ? forever : Promise.reject(error)));
    });
    if (module) return <>{children(module)}</>;
    if (!screen) return null;
    return (
      <Page>
        {error === undefined ? (
          <Spinner />
        ) : (
          <Empty text={bulletin.partMissing()}>
            <Update />
          </Empty>
        )}
      </Page>
    );
  };
}
