//! Whole collections: structs and enums, on the table and on indexes.

use dynamo_model::{Collection, Db, Entity, ErrorKind, Request, Table};
use futures_util::TryStreamExt;
use serde_json::json;
use support::Wire;

#[derive(Table)]
#[dynamo(name = "blog", pk = "PK", sk = "SK", entities(Author, Avatar, Draft, Post, Like))]
#[dynamo(gsi(name = "Feed", pk = "FeedPK", sk = "FeedSK"))]
#[dynamo(gsi(name = "Slim", pk = "SlimPK", sk = "SK", keys_only))]
struct Blog;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Blog, pk = "AUTHOR#{id}", sk = "PROFILE#{id}")]
struct Author {
    id: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Blog, pk = "AUTHOR#{owner}", sk = "AVATAR#{file}")]
struct Avatar {
    file: String,
    owner: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Blog, pk = "AUTHOR#{author}", sk = "DRAFT")]
struct Draft {
    author: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Blog, pk = "AUTHOR#{author}", sk = "POST#{at:04}")]
#[dynamo(gsi(by_topic, name = "Feed", pk = "TOPIC#{topic}#{at:hash3}", sk = "{at:04}#POST#{author}"))]
#[dynamo(gsi(slim, name = "Slim", pk = "TOPIC#{topic}", sk = table.sk))]
struct Post {
    author: String,
    at: u32,
    topic: String,
    text: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Blog, pk = "READER#{reader}", sk = "LIKE#{time:04}")]
#[dynamo(gsi(by_subject, name = "Feed", pk = "TOPIC#{subject}#{reader:hash3}", sk = "{time:04}#LIKE#{reader}"))]
#[dynamo(gsi(slim, name = "Slim", pk = "TOPIC#{subject}", sk = table.sk))]
struct Like {
    subject: String,
    stars: u8,
    reader: String,
    time: u32,
}

#[derive(Debug, PartialEq, Collection)]
struct Page {
    posts: Vec<Post>,
    author: Author,
    avatar: Option<Avatar>,
}

#[derive(Debug, PartialEq, Collection)]
enum Writing {
    Draft(Draft),
    Published(Post),
}

#[derive(Debug, Clone, PartialEq, Collection)]
#[dynamo(index = "Feed")]
enum Activity {
    Post(Post),
    Like(Like),
}

#[derive(Debug, PartialEq, Collection)]
#[dynamo(index = "Slim", hydrate)]
struct Topic {
    posts: Vec<Post>,
    likes: Vec<Like>,
}

fn post(at: u32) -> Post {
    Post { author: "a".into(), at, topic: "rust".into(), text: format!("post {at}") }
}

fn like(time: u32) -> Like {
    Like { subject: "rust".into(), stars: 3, reader: format!("r{}", time % 4), time }
}

fn avatar(file: &str) -> Avatar {
    Avatar { owner: "a".into(), file: file.into() }
}

/// Posts at the even times below 12, and likes at the odd ones.
fn activity(times: impl Iterator<Item = u32>) -> Vec<Activity> {
    times.map(|time| if time % 2 == 0 { post(time).into() } else { like(time).into() }).collect()
}

fn posts() -> Vec<Post> {
    (0..12).step_by(2).map(post).collect()
}

fn likes() -> Vec<Like> {
    (1..12).step_by(2).map(like).collect()
}

async fn blog() -> (Db<Blog>, Wire) {
    let (db, wire) = support::wired().await;
    db.put(&Author { id: "a".into() }).await.unwrap();
    db.put(&Draft { author: "a".into() }).await.unwrap();
    db.put(&Post { author: "b".into(), topic: "go".into(), ..post(1) }).await.unwrap();
    db.batch_put(&posts()).await.unwrap();
    db.batch_put(&likes()).await.unwrap();
    wire.take();
    (db, wire)
}

#[tokio::test]
async fn a_struct_is_read_by_one_query_from_any_members_partition() {
    let (db, wire) = blog().await;
    let mut expected = Page { posts: posts(), author: Author { id: "a".into() }, avatar: None };
    assert_eq!(db.collection::<Page>(Author::primary("a")).await.unwrap().as_ref(), Some(&expected));
    assert_eq!(wire.operations(), ["Query"]);

    db.put(&avatar("x.png")).await.unwrap();
    expected.avatar = Some(avatar("x.png"));
    wire.take();
    let read = db.collection::<Page>(Avatar::primary("a")).consistent().page_size(2);
    let [Request::Query(request)] = &read.requests().unwrap()[..] else { panic!("one query is shown") };
    assert_eq!((request.consistent_read, request.limit), (Some(true), Some(2)));
    assert_eq!(read.await.unwrap(), Some(expected));
    assert!(wire.take().len() >= 5, "nine rows take five pages");
}

#[tokio::test]
async fn a_partition_without_members_is_none() {
    let (db, _) = blog().await;
    db.put(&Draft { author: "c".into() }).await.unwrap();
    assert_eq!(db.collection::<Page>(Author::primary("c")).await.unwrap(), None);
}

#[tokio::test]
async fn a_missing_required_member_is_an_error() {
    let error = blog().await.0.collection::<Page>(Author::primary("b")).await.unwrap_err();
    assert_eq!((error.kind(), error.entity()), (ErrorKind::NotFound, Some("Author")));
    assert!(error.to_string().contains("`Page.author`") && error.key().unwrap().contains("AUTHOR#b"), "{error}");
}

#[tokio::test]
async fn a_repeated_single_member_is_an_error_unless_it_is_limited() {
    let (db, _) = blog().await;
    db.batch_put(&[avatar("x"), avatar("y")]).await.unwrap();
    let error = db.collection::<Page>(Author::primary("a")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidItem);
    assert!(error.to_string().contains("2 items for `Page.avatar`"), "{error}");

    let newest = db.select::<Page>(Author::primary("a")).with(Page::members().avatar.last(1)).await.unwrap();
    assert_eq!(newest.avatar.into_option(), Some(Some(avatar("y"))));
}

#[tokio::test]
async fn an_unknown_row_is_skipped_and_a_members_bad_row_is_an_error() {
    let (db, _) = blog().await;
    let row = |sk| support::item(json!({ "PK": { "S": "AUTHOR#a" }, "SK": { "S": sk } }));
    support::put_raw(&db, row("COMMENT#1")).await;
    assert_eq!(db.collection::<Page>(Author::primary("a")).await.unwrap().unwrap().posts, posts());

    support::put_raw(&db, row("POST#0003")).await;
    let error = db.collection::<Page>(Author::primary("a")).await.unwrap_err();
    assert_eq!((error.kind(), error.entity()), (ErrorKind::InvalidItem, Some("Post")));
    assert!(error.key().unwrap().contains("POST#0003"), "{error}");
}

#[tokio::test]
async fn a_partition_that_cannot_be_spelled_is_an_error_before_any_request() {
    let (db, wire) = support::uncreated::<Blog>();
    let error = db.collection::<Page>(Post::primary("x".repeat(3000))).await.unwrap_err();
    assert_eq!((error.kind(), wire.take().len()), (ErrorKind::InvalidKey, 0));
}

#[tokio::test]
async fn a_keys_only_index_gives_whole_members_by_hydrating() {
    let (db, wire) = blog().await;
    let topic = db.collection::<Topic>(Like::slim("rust")).await.unwrap();
    assert_eq!(topic, Some(Topic { posts: posts(), likes: likes() }));
    assert_eq!(wire.operations(), ["Query", "BatchGetItem"]);
}

#[tokio::test]
async fn an_enum_is_merged_over_shards_in_either_direction() {
    let (db, _) = blog().await;
    let feed = db.query_all::<Activity>(Post::by_topic("rust"));
    assert_eq!(feed.requests().unwrap().len(), 3);
    assert_eq!(feed.clone().all().await.unwrap(), activity(0..12));
    assert_eq!(feed.descending().stream().try_collect::<Vec<_>>().await.unwrap(), activity((0..12).rev()));
}

#[tokio::test]
async fn an_enum_is_paged_with_one_cursor() {
    let (db, _) = blog().await;
    let feed = db.query_all::<Activity>(Like::by_subject("rust")).limit(5);
    let first = feed.clone().page().await.unwrap();
    let second = feed.after(first.next).page().await.unwrap();
    assert_eq!((first.items, second.items), (activity(0..5), activity(5..10)));
}

#[tokio::test]
async fn sort_parts_apply_to_every_member_by_position() {
    let (db, _) = blog().await;
    let during = db.query_all::<Activity>(Like::by_subject("rust").time_in(3..8)).all().await.unwrap();
    assert_eq!(during, activity(3..8));
    // A post's time names its shard, and a like's does not.
    for time in 0..12 {
        let at = db.query_all::<Activity>(Post::by_topic("rust").at(time)).all().await.unwrap();
        assert_eq!(at, activity(time..time + 1));
    }
}

#[tokio::test]
async fn sort_parts_that_a_member_lacks_are_refused() {
    let (db, wire) = support::uncreated::<Blog>();
    let unlike = db.query_all::<Writing>(Post::primary("a").at(2)).all().await.unwrap_err();
    let unlike_later = db.query_all::<Activity>(Post::by_topic("rust").at(2).author("a")).all().await.unwrap_err();
    for (error, member) in [(unlike, "`Draft`"), (unlike_later, "`Like`")] {
        assert_eq!(error.kind(), ErrorKind::InvalidRequest);
        assert!(error.to_string().contains(member), "{error}");
    }
    assert!(wire.take().is_empty());
}

#[tokio::test]
async fn an_enum_reads_only_its_own_entities_in_a_query_and_a_scan() {
    let (db, _) = blog().await;
    let mut expected = vec![Writing::Draft(Draft { author: "a".into() })];
    expected.extend(posts().into_iter().map(Writing::Published));
    assert_eq!(db.query_all::<Writing>(Draft::primary("a")).consistent().all().await.unwrap(), expected);

    let scanned = db.scan::<Writing>().all().await.unwrap();
    assert_eq!(scanned.len(), expected.len() + 1, "the other author has one post");
    assert!(expected.iter().all(|writing| scanned.contains(writing)));
}
