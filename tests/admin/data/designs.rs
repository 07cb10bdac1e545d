//! The five published designs, whose samples hold two faulty items.

use dynamo_model::admin::{self, Fault::*, Repair::*};
use serde_json::json;
use support::designs::device_state_log::DeviceStateLog;
use support::designs::online_shop::OnlineShop;
use support::designs::recurring_payments::RecurringPayments;
use support::designs::session_management::SessionManagement;
use support::designs::social_network::SocialNetwork;
use support::designs::{Design, items, load, published};

use super::club::{assert_clean, contents, found, text};

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn three_designs_are_clean() {
    async fn check<T: Design>() {
        let report = admin::audit(&load::<T>().await).await.unwrap();
        assert_eq!((found(&report), report.entities.values().sum::<u64>()), (vec![], items::<T>().len() as u64));
    }
    check::<DeviceStateLog>().await;
    check::<SessionManagement>().await;
    check::<SocialNetwork>().await;
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_shops_missing_index_keys_are_found_and_nothing_else_changes() {
    let db = load::<OnlineShop>().await;
    let report = admin::audit(&db).await.unwrap();
    assert_eq!(found(&report), ["GSI2-PK", "GSI2-SK"].map(|name| ("p#99887", name, MissingIndexKey, Possible)));
    assert_eq!((report.faulty, report.findings[0].key.sk.clone()), (1, Some("w#12376".into())));

    let mut expected = support::raw_items(&db).await;
    let faulty = expected.iter_mut().find(|item| (&item["PK"], &item["SK"]) == (&text("p#99887"), &text("w#12376")));
    faulty.unwrap().extend([("GSI2-PK".into(), text("w#12376")), ("GSI2-SK".into(), text("p#99887"))]);
    assert_eq!(admin::backfill(&db).write().await.unwrap().changed, 1);
    assert_eq!(support::raw_items(&db).await, expected);
    assert_clean(&db).await;
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_receipt_that_contradicts_its_key_is_found_and_left_alone() {
    let db = load::<RecurringPayments>().await;
    let before = contents(&db).await;
    for report in [admin::audit(&db).await.unwrap(), admin::backfill(&db).write().await.unwrap()] {
        let [finding] = &report.findings[..] else { panic!("{report:?}") };
        // The date in its sort key is no date at all, so the key misses the template before any attribute is read.
        assert_eq!((finding.fault, finding.attribute.as_deref()), (NoEntity, Some("SK")));
        assert_eq!(finding.entity, Some("Receipt"));
        assert_eq!((finding.repair, report.changed), (Manual, 0));
    }
    assert_eq!(contents(&db).await, before);
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_workbench_models_import_but_for_that_receipt() {
    async fn skipped<T: Design>() -> usize {
        let (db, model) = (support::db::<T>().await, json!({ "DataModel": [published::<T>()] }).to_string());
        admin::import(&db, model.as_bytes()).skip_bad(|_, _| ()).await.unwrap();
        let (imported, loaded) = (contents(&db).await, contents(&load::<T>().await).await);
        assert!(imported.iter().all(|item| loaded.contains(item)));
        loaded.len() - imported.len()
    }
    assert_eq!(skipped::<DeviceStateLog>().await + skipped::<SessionManagement>().await, 0);
    assert_eq!(skipped::<SocialNetwork>().await + skipped::<OnlineShop>().await, 0);
    assert_eq!(skipped::<RecurringPayments>().await, 1);
}
