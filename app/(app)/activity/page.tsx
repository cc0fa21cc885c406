export { Activity as default } from "@/components/inbox/activity";
