import dynamic from "next/dynamic";

/** Only the dashboard loads the chart library. */
export const PeriodChart = dynamic(() => import("./period-bars"), { ssr: false });
