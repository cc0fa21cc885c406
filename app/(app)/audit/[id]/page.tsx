export { ReplayPage as default } from "@/components/audit/replay-page";
