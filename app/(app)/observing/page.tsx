export { ObservingPage as default } from "@/components/observing/observing-page";
