export { NotificationsPage as default } from "@/components/settings/notifications/notifications-page";
