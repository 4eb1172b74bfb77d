import { stored } from "./stored";

export const soundOn = stored("sound", true);
export const fourColours = stored("four-colours", false);
export const talkShown = stored("talk", true);
export const declineRequests = stored("decline-requests", false);
