// One script is both the page and its workers, so that the two are always of the same build.

import { startPage } from "./page";
import { serveOneJob } from "./jobs";

if (typeof document === "undefined") serveOneJob();
else void startPage();
