import { later } from "./parts/later";

export const WithFriends = later(() => import("./friends/bundle"));
export const WithTournaments = later(() => import("./tournament/bundle"));
