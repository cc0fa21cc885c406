export { DashboardPage as default } from "@/components/dashboard/dashboard-page";
